"""Adding doors, their panel, and how those without leaves are drawn."""
