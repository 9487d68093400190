label: DS2
_target_: tus.generators.quest.generate
C: 8
T: 2.5
S: 6
I: 2.5
D: 10000
"N": 10000
seed: 0
pricing:
  _target_: tus.generators.utilities.Pricing
  price_mu: 2.5
  price_sigma: 1.0
  max_price: 1000
  max_quantity: 5
