rules: [{match: "*", resolution: 24}]
