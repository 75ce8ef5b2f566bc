"""What each subject adds to the console. A module or package here names its instance `SUBJECT`."""
