title: 'Kirchmeyer, thesis, Figure 7.5: shallow water on a sphere, at twice the observed resolution'
note: The simulator is not the authors', so their errors do not compare.
metric: test/in_t/mse
scale: 1
digits: 2
scientific: true
columns:
- {name: 'in-t', run: data=shallow_water, metric: test/in_t/mse}
- {name: 'out-t', run: data=shallow_water, metric: test/out_t/mse}
rows:
- name: DINo
  run: method=dino
- name: I-MP-PDE
  run: method=i_mp_pde
- name: Persistence
  run: method=dino
  measure: persistence_mse
- name: PCA floor
  run: method=dino
  measure: pca_floor_mse
