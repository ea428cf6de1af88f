"""Runs requests on threads, with a queue for each host so that a slow one holds up no other."""

import threading
from collections import Counter, defaultdict, deque
from collections.abc import Callable
from functools import partial

from sota_tracker.fetch.client import HttpClient
from sota_tracker.fetch.connection import Connection
from sota_tracker.fetch.hosts import Host
from sota_tracker.fetch.messages import Request, Response

MAX_THREADS = 240  # each holds a socket or two, and systems commonly allow 1,024 open files
_IDLE_TIMEOUT = 0.5  # seconds that an idle thread keeps its connection for the host's next page

# Runs on the host's thread, and calls its argument to get the response or the error.
type Handler = Callable[[Callable[[], Response]], None]


class HostScheduler:
    def __init__(self, client: HttpClient) -> None:
        self.client = client
        self._lock = threading.Lock()
        self._queues: defaultdict[Host, deque[tuple[Request, Handler]]] = defaultdict(deque)
        self._conditions: dict[Host, threading.Condition] = {}
        self._thread_counts: Counter[Host] = Counter()
        self._idle_counts: Counter[Host] = Counter()
        self._total_thread_count = 0
        self._waiting_hosts: dict[Host, None] = {}  # hosts with work and no thread, oldest first

    def submit(self, request: Request, handler: Handler) -> None:
        host = self.client.get_host(request.url)
        with self._lock:
            self._queues[host].append((request, handler))
            if host not in self._conditions:
                self._conditions[host] = threading.Condition(self._lock)
            self._conditions[host].notify()
            if len(self._queues[host]) > self._idle_counts[host]:
                self._start_thread(host)

    def close(self) -> None:
        """Drops waiting requests. Threads are daemons, so one in mid-request delays no exit."""
        self.client.limits.stop_event.set()
        with self._lock:
            self._waiting_hosts.clear()
            for host, queue in self._queues.items():
                queue.clear()
                self._conditions[host].notify_all()

    def _start_thread(self, host: Host) -> None:
        # Second connections stop at a quarter of the threads, which leaves capacity for new hosts.
        thread_limit = MAX_THREADS // 4 if self._thread_counts[host] else MAX_THREADS
        if (
            self._total_thread_count < thread_limit
            and self._thread_counts[host] < host.connection_count
        ):
            self._thread_counts[host] += 1
            self._total_thread_count += 1
            self._waiting_hosts.pop(host, None)
            threading.Thread(target=self._run_worker, args=(host,), daemon=True).start()
        elif not self._thread_counts[host]:
            self._waiting_hosts[host] = None

    def _run_worker(self, host: Host) -> None:
        connection: Connection | None = None

        def get(request: Request) -> Response:
            nonlocal connection
            connection = connection or self.client.connect(host)
            return self.client.get(request, connection)

        while work := self._take_request(host):
            request, handler = work
            handler(partial(get, request))
        if connection:
            connection.close()

    def _take_request(self, host: Host) -> tuple[Request, Handler] | None:
        with self._lock:
            queue = self._queues[host]
            if not (queue or self._waiting_hosts or self.client.limits.stop_event.is_set()):
                self._idle_counts[host] += 1
                self._conditions[host].wait(_IDLE_TIMEOUT)
                self._idle_counts[host] -= 1
            if queue:
                return queue.popleft()
            self._thread_counts[host] -= 1
            self._total_thread_count -= 1
            if self._waiting_hosts:
                self._start_thread(next(iter(self._waiting_hosts)))
            return None
