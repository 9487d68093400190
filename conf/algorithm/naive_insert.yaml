label: TUSNaive+I
name: naive_insert
