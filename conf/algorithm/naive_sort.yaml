label: TUSNaive+S
name: naive_sort
