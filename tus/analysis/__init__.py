"""What a found pattern means in the data: its matches, what a list covers, the utility table and the report."""
