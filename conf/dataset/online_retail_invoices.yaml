label: Online Retail as published
_target_: tus.experiments.measuring.data.from_data_dir
file: online_retail/invoices.csv.gz
sequence: CustomerID
time: InvoiceDate
item: StockCode
quantity: Quantity
price: UnitPrice
skip_missing: true
