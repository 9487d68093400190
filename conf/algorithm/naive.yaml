label: TUSNaive
name: naive
