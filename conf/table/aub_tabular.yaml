title: "Inouye's talk: the alignment upper bound on four tabular sets, in nats"
note: The talk's protocol is not public. Here the median of the last column splits a set in two, and a
  set may be a part of the published one, so compare methods and not levels.
metric: test/aub
comparable: false
scale: 1
digits: 2
columns:
- {name: MINIBOONE, run: data=miniboone}
- {name: GAS, run: data=gas}
- {name: HEPMASS, run: data=hepmass}
- {name: POWER, run: data=power}
rows:
- {name: LRMF, run: method=lrmf, published: 12.79 | -6.17 | 18.49 | -0.93}
- name: AlignFlow, likelihood
  run: method=alignflow method.objective=likelihood
  published: 14.08 | -6.52 | 19.37 | -0.77
- name: AlignFlow, adversarial
  run: method=alignflow method.objective=adversarial
  published: 18.18 | -3.15 | 21.70 | -0.39
- {name: 'AlignFlow, hybrid', run: method=alignflow, published: 19.49 | -3.76 | 21.42 | -0.43}
- {name: AUB, run: method=aub, published: 12.11 | -7.09 | 18.26 | -1.19}
- {name: 'Wasserstein, before', run: method=aub, measure: wasserstein_before}
- {name: 'Wasserstein, after AUB', run: method=aub, measure: wasserstein}
