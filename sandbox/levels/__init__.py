"""What a level is, and the sandbox's own format for one."""
