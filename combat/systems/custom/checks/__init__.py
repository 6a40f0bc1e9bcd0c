"""Making and rolling a forum's checks, whatever its system. Their log is `combat/checks/`."""
