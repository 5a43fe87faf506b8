"""The processor that kernels are compiled for."""

from typing import Any

from llvmlite import binding as llvm

from fsbench.compiled.internals import config, cpu_target, get_host_cpu_features

_config: Any = config  # Its attributes are made at run time.


def _target_features() -> frozenset[str]:
    """The instruction sets that kernels may use: the host's, or those of NUMBA_CPU_NAME and NUMBA_CPU_FEATURES."""
    host = get_host_cpu_features().split(",")
    if _config.CPU_NAME is None and _config.CPU_FEATURES is None:
        return frozenset(flag[1:] for flag in host if flag.startswith("+"))
    if _config.CPU_FEATURES is None:
        # Numba would add all of the host's features to the named processor's. Take away what the host lacks instead.
        _config.CPU_FEATURES = ",".join(flag for flag in host if flag.startswith("-"))
    return _features_of(_config.CPU_NAME or llvm.get_host_cpu_name(), _config.CPU_FEATURES, [f[1:] for f in host if f])


def _features_of(cpu: str, flags: str, candidates: list[str]) -> frozenset[str]:
    """LLVM does not list a processor's features, but it inlines a function that needs one only if the caller has it."""
    llvm.initialize_native_target()
    machine = llvm.Target.from_default_triple().create_target_machine(cpu=cpu, features=flags)
    code = [f'target triple = "{llvm.get_process_triple()}"']
    for i, feature in enumerate(candidates):
        needs = f'"target-features"="{flags},+{feature}"'
        code.append(f"define internal void @needs{i}() {needs} {{\n fence seq_cst\n ret void\n}}")
        code.append(f"define void @caller{i}() {{\n call void @needs{i}()\n ret void\n}}")
    module = llvm.parse_assembly("\n".join(code))
    passes = llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options(speed_level=2))
    passes.getModulePassManager().run(module, passes)
    not_inlined = {function.name for function in module.functions}
    return frozenset(feature for i, feature in enumerate(candidates) if f"needs{i}" not in not_inlined)


FEATURES = _target_features()
TARGET = cpu_target.target_context.codegen().magic_tuple(), sorted(FEATURES)
