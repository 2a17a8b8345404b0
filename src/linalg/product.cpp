#include "linalg/product.hpp"

#include <oneapi/dnnl/dnnl_threadpool.h>

#include <oneapi/dnnl/dnnl.hpp>

namespace vl {
namespace {

using Type = dnnl::memory::data_type;
using Tag = dnnl::memory::format_tag;

const dnnl::engine& engine() {
  static const dnnl::engine cpu(dnnl::engine::kind::cpu, 0);
  return cpu;
}

/// Without a thread pool, oneDNN runs on the caller.
dnnl::stream& stream() {
  thread_local dnnl::stream local(engine());
  return local;
}

bool has(dnnl::cpu_isa isa) {
  const auto wanted = static_cast<unsigned>(isa);
  return (static_cast<unsigned>(dnnl::get_effective_cpu_isa()) & wanted) == wanted;
}

dnnl::memory::desc layout(std::size_t rows, std::size_t columns, Type type, Tag tag) {
  return {{static_cast<std::int64_t>(rows), static_cast<std::int64_t>(columns)}, type, tag};
}

/// oneDNN has one memory type for inputs and outputs.
dnnl::memory view(const dnnl::memory::desc& shape, const void* data) {
  return {shape, engine(), const_cast<void*>(data)};  // NOLINT(cppcoreguidelines-pro-type-const-cast)
}

}  // namespace

bool has_bf16_instructions() { return has(dnnl::cpu_isa::avx512_core_bf16); }

bool has_matrix_instructions() { return has(dnnl::cpu_isa::avx512_core_amx); }

bool has_int8_instructions() { return has(dnnl::cpu_isa::avx512_core_vnni) || has(dnnl::cpu_isa::avx2_vnni); }

struct TileProduct::Packed {
  dnnl::matmul matmul;
  dnnl::memory weights;
  dnnl::memory::desc tile;
  dnnl::memory::desc result;
  dnnl::memory::desc scratch;
};

TileProduct::TileProduct(Element element, const void* weights, std::size_t outputs, std::size_t inputs) {
  const bool integer = element == Element::int8;
  const Type floating = element == Element::bf16 ? Type::bf16 : Type::f32;
  const Type weight_type = integer ? Type::s8 : floating;

  // Plans for one thread, since planning for several may split the sums.
  dnnl_threadpool_interop_set_max_concurrency(1);
  dnnl::primitive_attr attributes;
  attributes.set_scratchpad_mode(dnnl::scratchpad_mode::user);
  const dnnl::matmul::primitive_desc plan(engine(), layout(kTileRows, inputs, integer ? Type::u8 : floating, Tag::ab),
                                          layout(inputs, outputs, weight_type, Tag::any),
                                          layout(kTileRows, outputs, integer ? Type::s32 : Type::f32, Tag::ab),
                                          attributes);
  dnnl::memory plain = view(layout(inputs, outputs, weight_type, Tag::ba), weights);
  dnnl::memory packed(plan.weights_desc(), engine());
  dnnl::reorder(plain, packed).execute(stream(), plain, packed);
  stream().wait();
  packed_ = std::make_shared<Packed>(
      Packed{dnnl::matmul(plan), packed, plan.src_desc(), plan.dst_desc(), plan.scratchpad_desc()});
}

void TileProduct::multiply(const void* tile, void* result) const {
  thread_local Buffer<std::byte> scratch;
  dnnl_threadpool_interop_set_max_concurrency(1);
  packed_->matmul.execute(stream(),
                          {{DNNL_ARG_SRC, view(packed_->tile, tile)},
                           {DNNL_ARG_WEIGHTS, packed_->weights},
                           {DNNL_ARG_DST, view(packed_->result, result)},
                           {DNNL_ARG_SCRATCHPAD, view(packed_->scratch, grown(scratch, packed_->scratch.get_size()))}});
  stream().wait();
}

}  // namespace vl
