title: 'Kirchmeyer, thesis, Table 3.4: ablations on Amazon reviews'
note: The published figures are each run's best, so an oracle's.
metric: target/accuracy
columns:
- {name: D→E, run: data=amazon_reviews_400 data.source=dvd data.target=electronics}
- {name: B→K, run: data=amazon_reviews_400 data.source=books data.target=kitchen}
- {name: K→E, run: data=amazon_reviews_400 data.source=kitchen data.target=electronics}
- {name: D→B, run: data=amazon_reviews_400 data.source=dvd data.target=books}
rows:
- name: MSE alone
  run: method=imputation selection=oracle method.match_weight=0
  published: 71.47 | 71.39 | 77.58 | 72.02
- name: ADV + MSE
  run: method=imputation selection=oracle
  published: 72.57 | 72.69 | 78.18 | 72.61
