// MurmurHash3_x86_128 with the seed 0, over whole blocks of four words.
#pragma once

struct HashBlock {
  uint32_t a, b, c, d;

  SAMEBITS_INLINE void operator+=(const HashBlock& other) { a += other.a, b += other.b, c += other.c, d += other.d; }

  SAMEBITS_INLINE HashBlock operator&(uint32_t mask) const { return {a & mask, b & mask, c & mask, d & mask}; }
};

class Murmur {
 public:
  SAMEBITS_INLINE void add(HashBlock k) {
    constexpr uint32_t kA = 0x239b961b, kB = 0xab0e9789, kC = 0x38b34ae5, kD = 0xa1e38b93;
    h_.a = (rotated(h_.a ^ rotated(k.a * kA, 15) * kB, 19) + h_.b) * 5 + 0x561ccd1b;
    h_.b = (rotated(h_.b ^ rotated(k.b * kB, 16) * kC, 17) + h_.c) * 5 + 0x0bcaa747;
    h_.c = (rotated(h_.c ^ rotated(k.c * kC, 17) * kD, 15) + h_.d) * 5 + 0x96cd1c35;
    h_.d = (rotated(h_.d ^ rotated(k.d * kD, 18) * kA, 13) + h_.a) * 5 + 0x32ac3b17;
    size_ += sizeof k;
  }

  SAMEBITS_INLINE HashBlock finish() const {
    const HashBlock h = crossed({h_.a ^ size_, h_.b ^ size_, h_.c ^ size_, h_.d ^ size_});
    return crossed({mixed(h.a), mixed(h.b), mixed(h.c), mixed(h.d)});
  }

 private:
  SAMEBITS_INLINE static uint32_t rotated(uint32_t x, int bits) {
#if defined(__clang__)
    // Given the shifts of a product, Clang folds one into a second product, and no longer sees a rotation.
    return __builtin_rotateleft32(x, bits);
#else
    return x << bits | x >> (32 - bits);
#endif
  }

  SAMEBITS_INLINE static uint32_t mixed(uint32_t x) {
    x = (x ^ x >> 16) * 0x85ebca6b;
    x = (x ^ x >> 13) * 0xc2b2ae35;
    return x ^ x >> 16;
  }

  SAMEBITS_INLINE static HashBlock crossed(HashBlock h) {
    const uint32_t all = h.a + h.b + h.c + h.d;
    return {all, h.b + all, h.c + all, h.d + all};
  }

  HashBlock h_ = {};
  uint32_t size_ = 0;
};

SAMEBITS_INLINE HashBlock hashOfBlock(HashBlock block) {
  Murmur hash;
  hash.add(block);
  return hash.finish();
}

#if defined(__clang__)
#define SAMEBITS_INDEPENDENT_ROWS SAMEBITS_PRAGMA(clang loop vectorize(assume_safety))
#else
#define SAMEBITS_INDEPENDENT_ROWS SAMEBITS_PRAGMA(GCC ivdep)
#endif

// A block for each row. Each of the four words has a plane of its own, so that loops over rows vectorize.
struct BlockPlanes {
  uint32_t* words;
  size_t rows;

  uint32_t* plane(size_t word) const { return words + word * rows; }

  SAMEBITS_INLINE HashBlock at(size_t row) const {
    return {words[row], words[rows + row], words[2 * rows + row], words[3 * rows + row]};
  }

  SAMEBITS_INLINE void set(size_t row, HashBlock block) const {
    words[row] = block.a, words[rows + row] = block.b, words[2 * rows + row] = block.c, words[3 * rows + row] = block.d;
  }
};
