label: TUS-Fast
name: fast
without: null  # a strategy to switch off
