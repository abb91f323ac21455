# Run beside a shaders/ folder such as examples/vulkan has.
MEZZO ?= mezzo

all: out/baked/index.json out/triangle.frag.spv

out/baked/index.json: shaders/bake.toml
	"$(MEZZO)" bake $< -o out/baked

out/%.spv: shaders/%
	"$(MEZZO)" -c -MD -MP $< -o out/

-include $(wildcard out/*.d out/baked/*.d)
