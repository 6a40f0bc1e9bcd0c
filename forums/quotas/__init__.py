"""How much of a shared server one account may take. docs/public-server.md explains it."""
