"""What the host sets up and runs: configuration, log output, the doctor and the server."""
