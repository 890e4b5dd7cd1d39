// Runs compute shaders on a CPU Vulkan device: runner SIZE BUFFERS SHADER.spv...
//
// BUFFERS holds rounds of input: SIZE bytes each for bindings 0 (uniform), 1 and 2 (storage). A shader
// runs one workgroup per round, and gets one line of output: the words of binding 2 after each round.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <vulkan/vulkan.h>

#define BINDINGS 3
#define MUST(call) require((call) == VK_SUCCESS, #call)
#define INFO(type, ...) {.sType = VK_STRUCTURE_TYPE_##type, __VA_ARGS__}

static VkPhysicalDevice physical;
static VkDevice device;
static VkQueue queue;
static VkCommandPool command_pool;
static VkPipelineLayout layout;
static VkDescriptorSet set;
static uint32_t *mapped[BINDINGS];

static void require(int holds, const char *what) {
  if (holds) return;
  fprintf(stderr, "failed: %s\n", what);
  exit(1);
}

static void *read_file(const char *path, size_t *size) {
  FILE *file = fopen(path, "rb");
  require(file && fseek(file, 0, SEEK_END) == 0, path);
  *size = ftell(file);
  rewind(file);
  void *bytes = malloc(*size);
  require(bytes && fread(bytes, 1, *size, file) == *size, path);
  fclose(file);
  return bytes;
}

static void open_device(void) {
  VkApplicationInfo application = INFO(APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_3);
  VkInstanceCreateInfo instance_info = INFO(INSTANCE_CREATE_INFO, .pApplicationInfo = &application);
  VkInstance instance;
  MUST(vkCreateInstance(&instance_info, NULL, &instance));
  VkPhysicalDevice all[16];
  uint32_t count = 16;
  MUST(vkEnumeratePhysicalDevices(instance, &count, all));
  for (uint32_t i = 0; i < count; i++) {
    VkPhysicalDeviceProperties properties;
    vkGetPhysicalDeviceProperties(all[i], &properties);
    if (properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU) physical = all[i];
  }
  require(physical != NULL, "finding a CPU device. Run scripts/setup.");

  // Mesa's CPU device has one queue family and one memory type, and both can do everything.
  float priority = 1;
  VkDeviceQueueCreateInfo queue_info =
      INFO(DEVICE_QUEUE_CREATE_INFO, .queueCount = 1, .pQueuePriorities = &priority);
  VkDeviceCreateInfo device_info =
      INFO(DEVICE_CREATE_INFO, .queueCreateInfoCount = 1, .pQueueCreateInfos = &queue_info);
  MUST(vkCreateDevice(physical, &device_info, NULL, &device));
  vkGetDeviceQueue(device, 0, 0, &queue);
  VkCommandPoolCreateInfo pool_info = INFO(COMMAND_POOL_CREATE_INFO, .queueFamilyIndex = 0);
  MUST(vkCreateCommandPool(device, &pool_info, NULL, &command_pool));
}

static VkDescriptorType type_of(uint32_t binding) {
  return binding ? VK_DESCRIPTOR_TYPE_STORAGE_BUFFER : VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
}

static void create_set(void) {
  VkDescriptorSetLayoutBinding bindings[BINDINGS];
  VkDescriptorPoolSize sizes[BINDINGS];
  for (uint32_t i = 0; i < BINDINGS; i++) {
    bindings[i] = (VkDescriptorSetLayoutBinding){i, type_of(i), 1, VK_SHADER_STAGE_COMPUTE_BIT, NULL};
    sizes[i] = (VkDescriptorPoolSize){type_of(i), 1};
  }
  VkDescriptorSetLayoutCreateInfo set_info =
      INFO(DESCRIPTOR_SET_LAYOUT_CREATE_INFO, .bindingCount = BINDINGS, .pBindings = bindings);
  VkDescriptorSetLayout set_layout;
  MUST(vkCreateDescriptorSetLayout(device, &set_info, NULL, &set_layout));
  VkPipelineLayoutCreateInfo layout_info =
      INFO(PIPELINE_LAYOUT_CREATE_INFO, .setLayoutCount = 1, .pSetLayouts = &set_layout);
  MUST(vkCreatePipelineLayout(device, &layout_info, NULL, &layout));
  VkDescriptorPoolCreateInfo pool_info =
      INFO(DESCRIPTOR_POOL_CREATE_INFO, .maxSets = 1, .poolSizeCount = BINDINGS, .pPoolSizes = sizes);
  VkDescriptorPool pool;
  MUST(vkCreateDescriptorPool(device, &pool_info, NULL, &pool));
  VkDescriptorSetAllocateInfo allocation = INFO(DESCRIPTOR_SET_ALLOCATE_INFO, .descriptorPool = pool,
                                                .descriptorSetCount = 1, .pSetLayouts = &set_layout);
  MUST(vkAllocateDescriptorSets(device, &allocation, &set));
}

static void bind_buffer(uint32_t binding, size_t size) {
  VkBufferCreateInfo buffer_info =
      INFO(BUFFER_CREATE_INFO, .size = size,
           .usage = VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT);
  VkDescriptorBufferInfo whole = {.range = size};
  MUST(vkCreateBuffer(device, &buffer_info, NULL, &whole.buffer));
  VkMemoryRequirements needs;
  vkGetBufferMemoryRequirements(device, whole.buffer, &needs);
  VkMemoryAllocateInfo allocation = INFO(MEMORY_ALLOCATE_INFO, .allocationSize = needs.size);
  VkDeviceMemory memory;
  MUST(vkAllocateMemory(device, &allocation, NULL, &memory));
  MUST(vkBindBufferMemory(device, whole.buffer, memory, 0));
  MUST(vkMapMemory(device, memory, 0, size, 0, (void **)&mapped[binding]));
  VkWriteDescriptorSet write =
      INFO(WRITE_DESCRIPTOR_SET, .dstSet = set, .dstBinding = binding, .descriptorCount = 1,
           .descriptorType = type_of(binding), .pBufferInfo = &whole);
  vkUpdateDescriptorSets(device, 1, &write, 0, NULL);
}

static VkPipeline compile(const char *path) {
  VkShaderModuleCreateInfo module_info = INFO(SHADER_MODULE_CREATE_INFO, .flags = 0);
  void *code = read_file(path, &module_info.codeSize);
  module_info.pCode = code;
  VkShaderModule module;
  MUST(vkCreateShaderModule(device, &module_info, NULL, &module));
  VkComputePipelineCreateInfo pipeline_info =
      INFO(COMPUTE_PIPELINE_CREATE_INFO, .layout = layout,
           .stage = INFO(PIPELINE_SHADER_STAGE_CREATE_INFO, .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                         .module = module, .pName = "main"));
  VkPipeline pipeline;
  MUST(vkCreateComputePipelines(device, VK_NULL_HANDLE, 1, &pipeline_info, NULL, &pipeline));
  vkDestroyShaderModule(device, module, NULL);
  free(code);
  return pipeline;
}

static void dispatch(VkPipeline pipeline) {
  VkCommandBufferAllocateInfo allocation =
      INFO(COMMAND_BUFFER_ALLOCATE_INFO, .commandPool = command_pool, .commandBufferCount = 1);
  VkCommandBuffer commands;
  MUST(vkAllocateCommandBuffers(device, &allocation, &commands));
  VkCommandBufferBeginInfo begin = INFO(COMMAND_BUFFER_BEGIN_INFO, .flags = 0);
  MUST(vkBeginCommandBuffer(commands, &begin));
  vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
  vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout, 0, 1, &set, 0, NULL);
  vkCmdDispatch(commands, 1, 1, 1);
  VkMemoryBarrier barrier = INFO(MEMORY_BARRIER, .srcAccessMask = VK_ACCESS_SHADER_WRITE_BIT,
                                 .dstAccessMask = VK_ACCESS_HOST_READ_BIT);
  vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0,
                       1, &barrier, 0, NULL, 0, NULL);
  MUST(vkEndCommandBuffer(commands));
  VkSubmitInfo submission = INFO(SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands);
  MUST(vkQueueSubmit(queue, 1, &submission, VK_NULL_HANDLE));
  MUST(vkQueueWaitIdle(queue));
  vkFreeCommandBuffers(device, command_pool, 1, &commands);
}

int main(int argc, char **argv) {
  require(argc > 3, "usage: runner SIZE BUFFERS SHADER.spv...");
  // Each shader runs once, so optimizing or caching its machine code would only cost time.
  setenv("GALLIVM_PERF", "nopt", 1);
  setenv("MESA_SHADER_CACHE_DISABLE", "true", 1);
  size_t size = atoi(argv[1]), total;
  const char *rounds = read_file(argv[2], &total);
  open_device();
  create_set();
  for (uint32_t i = 0; i < BINDINGS; i++) bind_buffer(i, size);
  for (int shader = 3; shader < argc; shader++) {
    VkPipeline pipeline = compile(argv[shader]);
    for (const char *round = rounds; round < rounds + total; round += BINDINGS * size) {
      for (uint32_t i = 0; i < BINDINGS; i++) memcpy(mapped[i], round + i * size, size);
      dispatch(pipeline);
      for (size_t i = 0; i < size / 4; i++) printf("%u ", mapped[BINDINGS - 1][i]);
    }
    vkDestroyPipeline(device, pipeline, NULL);
    puts("");
    // If the driver crashes, the lines so far say on which shader.
    fflush(stdout);
  }
}
