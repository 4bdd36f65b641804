objects: [{mesh: torus}]
shots: {kept: {}, changed: {background: "#604020"}, "16:9": {resolution: 32x18}, new: {angle: 70}}
