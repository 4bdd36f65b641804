version: 1
objects: [{mesh: torus, material: {color: "#c04020", clearcoat: 1}}]
shots:
  close: {}
  product: {preset: product, resolution: 32}
  either: {background: "#608060"}
