title: 'Kirchmeyer, thesis, Figure 6.4: in-domain MAPE (%) by the size of the context'
note: The published curves are least where the size is the number of parameters that vary. The
  thesis does not give the environments of its four-parameter system.
metric: in_domain/mape
along: size of the context
scale: 1
digits: 3
columns:
- {name: LV, run: data=lotka_volterra}
- {name: GO, run: data=glycolytic}
- {name: LV with four parameters, run: data=lotka_volterra_4}
rows:
- {name: 1, run: method=coda method.context_size=1}
- {name: 2, run: method=coda method.context_size=2}
- {name: 3, run: method=coda method.context_size=3}
- {name: 4, run: method=coda method.context_size=4}
- {name: 6, run: method=coda method.context_size=6}
- {name: 8, run: method=coda method.context_size=8}
