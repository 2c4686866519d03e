"""What each subcommand of `cesura` does. cli.py holds their options."""
