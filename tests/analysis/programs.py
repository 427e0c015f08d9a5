"""Builds IR directly, to test the abstract interpreter without the front end."""

from itertools import count

from ortlint.analysis.driver import analyze_files
from ortlint.analysis.program.linker import Program
from ortlint.analysis.results import combine_results
from ortlint.ir import code
from ortlint.ir.location import Loc
from ortlint.ir.unit import Callee, Function, Type, Unit, Variable
from ortlint.ir.walk import flatten_statements
from ortlint.models import load_models

FILE = "main.cpp"
MODELS = load_models()
TYPES = {
    "void": Type("void"),
    "int": Type("number", "int"),
    "float": Type("number", "float"),
    "float*": Type("pointer", arguments=("float",)),
    "vector": Type("record", "std::vector", ("float",)),
    "vector&": Type("reference", arguments=("vector",)),
    "Value": Type("record", "Ort::Value"),
    "OrtMemoryInfo": Type("record", "OrtMemoryInfo"),
    "OrtMemoryInfo*": Type("pointer", arguments=("OrtMemoryInfo",)),
    "OrtValue": Type("record", "OrtValue"),
    "OrtValue*": Type("pointer", arguments=("OrtValue",)),
}
LIBRARY = {
    "vector": Callee("std::vector::vector", "constructor", ("int",), True),
    "data": Callee("std::vector::data", "method", (), True),
    "reserve": Callee("std::vector::reserve", "method", ("int",), True),
    "push_back": Callee("std::vector::push_back", "method", ("float",), True),
    "CreateTensor": Callee("Ort::Value::CreateTensor", "function", ("OrtMemoryInfo*", "float*"), True),
    "GetTensorData": Callee("Ort::Value::GetTensorData", "method", (), True, const=True),
    "release": Callee("Ort::Value::release", "method", (), True),
    "ReleaseValue": Callee("OrtApi::ReleaseValue", "function", ("OrtValue*",), True),
    "exit": Callee("exit", "function", (), True, noreturn=True),
}
_LINES = count(1)


def make_loc():
    line = next(_LINES)
    return Loc(FILE, line, 1, line, 2)


def make_int_argument(value):
    return code.Argument(code.Const(value), "int", "value", make_loc())


def make_if(condition, *then, otherwise=()):
    return code.If(make_loc(), condition, tuple(flatten_nested(then)), tuple(flatten_nested(otherwise)))


def make_loop(condition, *body):
    return code.Loop(make_loc(), (), condition, tuple(flatten_nested(body)), ())


def flatten_nested(statements):
    for statement in statements:
        yield from flatten_nested(statement) if isinstance(statement, list | tuple) else [statement]


class FunctionBuilder:
    """Builds one function. Its methods return statements or lists of statements."""

    def __init__(self, name, result="void", **parameters):
        self.name, self.result, self.parameter_count = name, result, len(parameters)
        self.locals = [Variable(name, type_id, make_loc()) for name, type_id in parameters.items()]

    def declare_local(self, name, type_id):
        self.locals.append(Variable(name, type_id, make_loc()))
        return code.Local(len(self.locals) - 1)

    def get_type(self, lvalue):
        return "vector" if isinstance(lvalue, code.Deref) else self.locals[lvalue.index].type

    def make_argument(self, lvalue):
        type_id = self.get_type(lvalue)
        if type_id.endswith("*"):
            return code.Argument(code.Load(lvalue, True), type_id, "value", make_loc())
        return code.Argument(code.AddressOf(lvalue), type_id, "lvalue", make_loc())

    def make_call(self, callee, *arguments, on=None, into=None):
        result = self.result if into == code.Result() else self.get_type(into) if into else "void"
        return code.Call(make_loc(), callee, arguments, into, result, on and self.make_argument(on))

    def make_block(self, variables, *body):
        return code.Block(make_loc(), tuple(variable.index for variable in variables), tuple(flatten_nested(body)))

    def construct_vector(self, vector):
        return self.make_call("vector", make_int_argument(4), into=vector)

    def create_tensor(self, vector, tensor):
        """Return a block that constructs `tensor` from `CreateTensor(cpu, vector.data())`."""
        pointer, cpu = (
            self.declare_local("", "float*"),
            code.Argument(code.Unknown(), "OrtMemoryInfo*", "value", make_loc()),
        )
        get_pointer = self.make_call("data", on=vector, into=pointer)
        return self.make_block(
            [pointer], get_pointer, self.make_call("CreateTensor", cpu, self.make_argument(pointer), into=tensor)
        )

    def read_tensor(self, tensor):
        pointer = self.declare_local("", "float*")
        get_pointer = self.make_call("GetTensorData", on=tensor, into=pointer)
        return self.make_block(
            [pointer], get_pointer, code.Evaluate(make_loc(), code.Load(code.Deref(code.Load(pointer, True)), False))
        )

    def make_move(self, source, lvalue, assign=False):
        return code.Transfer(make_loc(), lvalue, source, self.get_type(source), move=True, assign=assign)

    def build_function(self, variables, *body):
        block = self.make_block(variables, *body)
        called = tuple(
            {statement.callee: None for statement in flatten_statements([block]) if isinstance(statement, code.Call)}
        )
        locals_ = tuple(self.locals)
        return Function(
            self.name,
            self.name,
            "function",
            make_loc(),
            None,
            self.parameter_count,
            locals_,
            self.result,
            block,
            (),
            called,
        )


def analyze_ownership(*functions):
    callees = {
        function.symbol: Callee(
            function.name,
            "function",
            tuple(parameter.type for parameter in function.locals[: function.parameter_count]),
            False,
        )
        for function in functions
    }
    unknown = {"unknown_callee": Callee("unknown_callee", "function", ("OrtValue*",), False)}
    unit = Unit(FILE, TYPES, LIBRARY | unknown | callees, functions, (), ())
    return combine_results([analyze_files(Program([unit]), MODELS, [FILE])])


def find_hazards(*functions):
    return [(hazard.kind, hazard.role, hazard.subject.name) for hazard in analyze_ownership(*functions).hazards]
