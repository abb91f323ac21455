#version 460
#pragma use_vulkan_memory_model
#extension GL_KHR_memory_scope_semantics : require
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_buffer_reference_uvec2 : require
#extension GL_EXT_shader_atomic_float : require
layout(buffer_reference) buffer Node;
layout(buffer_reference, buffer_reference_align = 16, std430) buffer Node { Node next; devicecoherent float weight; vec3 place; };
layout(binding = 0) workgroupcoherent buffer Lists { uvec2 head; float total; uint done; };
layout(binding = 1, r32ui) queuefamilycoherent uniform uimage2D marks;
shared float sum;
void main() {
  sum = Node(head).next.weight + Node(head).place.y;
  controlBarrier(gl_ScopeWorkgroup, gl_ScopeWorkgroup, gl_StorageSemanticsShared, gl_SemanticsAcquireRelease);
  atomicAdd(total, sum);
  imageStore(marks, ivec2(0), imageLoad(marks, ivec2(1)) + imageAtomicMax(marks, ivec2(2), 1u));
  atomicStore(done, 1u, gl_ScopeDevice, gl_StorageSemanticsBuffer, gl_SemanticsRelease | gl_SemanticsMakeAvailable);
}
