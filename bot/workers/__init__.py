"""Worker processes, and the jobs that run in them."""
