"""The refresh: fetches documents, parses them in worker processes and stores the claims."""
