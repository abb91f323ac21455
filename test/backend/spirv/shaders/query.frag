#version 460
#extension GL_EXT_ray_query : require
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_EXT_demote_to_helper_invocation : require
#extension GL_EXT_debug_printf : require
#extension GL_ARB_sparse_texture2 : require
layout(binding = 0) uniform accelerationStructureEXT scene;
layout(binding = 1) uniform texture2D layers[];
layout(binding = 2) uniform sampler linear;
layout(binding = 3) uniform samplerBuffer table;
layout(location = 0) in vec3 origin;
layout(location = 0) out vec4 colour;
void main() {
  rayQueryEXT query;
  rayQueryInitializeEXT(query, scene, 0, 0xff, interpolateAtCentroid(origin), 0.0, vec3(0, 1, 0), 9.0);
  while (rayQueryProceedEXT(query))
    if (rayQueryGetIntersectionFrontFaceEXT(query, false)) rayQueryConfirmIntersectionEXT(query);
  const int layer = rayQueryGetIntersectionInstanceIdEXT(query, true);
  const vec3 place = rayQueryGetIntersectionWorldToObjectEXT(query, true) * texelFetch(table, layer);
  if (!sparseTexelsResidentARB(sparseTextureARB(nonuniformEXT(sampler2D(layers[layer], linear)), place.xy, colour))) demote;
  if (!helperInvocationEXT()) debugPrintfEXT("layer %d at \"%v3f\"", layer, place);
}
