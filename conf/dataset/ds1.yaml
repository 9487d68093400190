label: DS1
_target_: tus.generators.quest.generate
C: 10
T: 2.5
S: 10
I: 2.5
D: 100000
"N": 1000
seed: 0
pricing:
  _target_: tus.generators.utilities.Pricing
  price_mu: 2.5
  price_sigma: 1.0
  max_price: 1000
  max_quantity: 5
