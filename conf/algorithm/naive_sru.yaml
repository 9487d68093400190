label: TUSNaive+
name: naive_sru
