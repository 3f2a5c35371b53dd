{
  'variables': {
    'samebits_werror%': 'false',
  },
  'targets': [
    {
      'target_name': 'samebits',
      # The slowest files come first, so that parallel jobs end together.
      'sources': [
        'native/targets/avx512.cc',
        'native/targets/avx2.cc',
        'native/targets/sse2.cc',
        'native/targets/neon.cc',
        'native/targets/scalar.cc',
        'native/binding/addon.cc',
        'native/binding/axis.cc',
        'native/binding/call.cc',
        'native/binding/exact.cc',
        'native/binding/groups.cc',
        'native/binding/reductions.cc',
        'native/binding/scans.cc',
        'native/binding/source.cc',
        'native/binding/vectors.cc',
        'native/runtime/dispatch.cc',
        'native/runtime/pool.cc',
        'native/runtime/self_check.cc',
      ],
      'include_dirs': ['native', "<!(node -p \"require('node-addon-api').include_dir\")"],
      'defines': ['NAPI_VERSION=8', 'NAPI_CPP_EXCEPTIONS', 'NODE_API_SWALLOW_UNTHROWABLE_EXCEPTIONS'],
      'cflags!': ['-fno-exceptions', '-fno-omit-frame-pointer'],
      'cflags_cc!': ['-fno-exceptions'],
      'cflags': ['-O3', '-ffp-contract=off', '-fno-math-errno', '-fvisibility=hidden', '-Wno-psabi'],
      'conditions': [
        ['samebits_werror=="true"', {'cflags': ['-Werror']}],
        # The pool's threads outlive a Worker, so their code must stay mapped.
        ['OS=="linux"', {'ldflags': ['-Wl,-z,nodelete']}],
      ],
    },
  ],
}
