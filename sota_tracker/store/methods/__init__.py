"""Method identity, the facts of each method, and the queries that read them."""
