"""The application's operations. Reads are synchronous; each write is one awaited, self-contained transaction."""
