# Run beside a shaders/ folder such as examples/vulkan has.
project('shaders')
mezzo = find_program('mezzo')

custom_target('baked', input: 'shaders/bake.toml', output: 'index.json', depfile: 'index.json.d',
  command: [mezzo, 'bake', '@INPUT@', '-o', '@OUTDIR@', '-MF', '@DEPFILE@'],
  build_by_default: true, console: true)

custom_target('triangle', input: 'shaders/triangle.frag', output: '@PLAINNAME@.spv', depfile: '@PLAINNAME@.spv.d',
  command: [mezzo, '-c', '-MD', '-MF', '@DEPFILE@', '@INPUT@', '-o', '@OUTPUT@'],
  build_by_default: true)
