//! The one table of instructions.

/// Hands the table to another macro.
///
/// A row is what the instruction does, its number, its name, the interpreter's function for it, and its
/// [operands](super::Operand). One after a `;` is a list. Rows that differ only in where an operand comes from share a
/// function.
#[macro_export]
macro_rules! instruction_table {
    ($consumer:ident) => {
        $consumer! {
            /// `to = from`
            0 Move copy(to: Out, from: In)
            /// `to = value`
            1 Constant copy(to: Out, value: Constant)

            /// `to = a + b`
            2 Add add(to: Out, a: In, b: In)
            /// `to = a + b`
            3 AddConstant add(to: Out, a: In, b: Constant)
            /// `to = a - b`
            4 Subtract subtract(to: Out, a: In, b: In)
            /// `to = a - b`
            5 SubtractFromConstant subtract(to: Out, a: Constant, b: In)
            /// `to = a * b`
            6 Multiply multiply(to: Out, a: In, b: In)
            /// `to = a * b`
            7 MultiplyConstant multiply(to: Out, a: In, b: Constant)
            /// `to = a * b + c`
            8 MultiplyAdd multiply_add(to: Out, a: In, b: In, c: In)
            /// `to = a * b + c`
            9 MultiplyConstantAdd multiply_add(to: Out, a: In, b: Constant, c: In)
            /// `to = a * b + c`
            10 MultiplyAddConstants multiply_add(to: Out, a: In, b: Constant, c: Constant)
            /// `to = a / b`, or traps DIV0
            11 Divide divide(to: Out, a: In, b: In)
            /// `to = a / b`, or traps DIV0
            12 DivideConstant divide(to: Out, a: In, b: Constant)
            /// `to = a / (1 << bits)`
            13 DividePower divide_power(to: Out, a: In, bits: Number)
            /// `to = a % b`, or traps DIV0
            14 Remainder remainder(to: Out, a: In, b: In)
            /// `to = a % b`, or traps DIV0
            15 RemainderConstant remainder(to: Out, a: In, b: Constant)
            /// `to = a % (1 << bits)`
            16 RemainderPower remainder_power(to: Out, a: In, bits: Number)
            /// `to = a & b`
            17 And and(to: Out, a: In, b: In)
            /// `to = a & b`
            18 AndConstant and(to: Out, a: In, b: Constant)
            /// `to = a | b`
            19 Or or(to: Out, a: In, b: In)
            /// `to = a | b`
            20 OrConstant or(to: Out, a: In, b: Constant)
            /// `to = a ^ b`
            21 Xor xor(to: Out, a: In, b: In)
            /// `to = a ^ b`
            22 XorConstant xor(to: Out, a: In, b: Constant)
            /// `to = a << b`, or traps SHIFT
            23 ShiftLeft shift_left(to: Out, a: In, b: In)
            /// `to = a << b`, or traps SHIFT
            24 ShiftLeftConstant shift_left(to: Out, a: In, b: Constant)
            /// `to = a >> b`, or traps SHIFT
            25 ShiftRight shift_right(to: Out, a: In, b: In)
            /// `to = a >> b`, or traps SHIFT
            26 ShiftRightConstant shift_right(to: Out, a: In, b: Constant)
            /// `to = min(a, b)`
            27 Min min(to: Out, a: In, b: In)
            /// `to = max(a, b)`
            28 Max max(to: Out, a: In, b: In)
            /// `to = abs(a)`
            29 Abs abs(to: Out, a: In)

            /// `to = a + b`
            32 FloatAdd float_add(to: Out, a: In, b: In)
            /// `to = a + b`
            33 FloatAddConstant float_add(to: Out, a: In, b: Constant)
            /// `to = a - b`
            34 FloatSubtract float_subtract(to: Out, a: In, b: In)
            /// `to = a * b`
            35 FloatMultiply float_multiply(to: Out, a: In, b: In)
            /// `to = a * b`
            36 FloatMultiplyConstant float_multiply(to: Out, a: In, b: Constant)
            /// `to = c + a * b`, rounded twice
            37 FloatMultiplyAdd float_multiply_add(to: Out, a: In, b: In, c: In)
            /// `to = c - a * b`, rounded twice
            38 FloatMultiplySubtract float_multiply_subtract(to: Out, a: In, b: In, c: In)
            /// `to = a / b`
            39 FloatDivide float_divide(to: Out, a: In, b: In)
            /// `to = min(a, b)`
            40 FloatMin float_min(to: Out, a: In, b: In)
            /// `to = max(a, b)`
            41 FloatMax float_max(to: Out, a: In, b: In)
            /// `to = sqrt(a)`
            42 Sqrt sqrt(to: Out, a: In)
            /// `to = float(a)`
            43 ToFloat float(to: Out, a: In)
            /// `to = trunc(a)`, or traps BOUNDS
            44 Truncate truncate(to: Out, a: In)

            /// `to = a == b`, of any two words
            48 Equal equal(to: Out, a: In, b: In)
            /// `to = a != b`, of any two words
            49 NotEqual not_equal(to: Out, a: In, b: In)
            /// `to = a < b`
            50 Less less(to: Out, a: In, b: In)
            /// `to = a <= b`
            51 AtMost at_most(to: Out, a: In, b: In)
            /// `to = a == b`
            52 FloatEqual float_equal(to: Out, a: In, b: In)
            /// `to = a != b`
            53 FloatNotEqual float_not_equal(to: Out, a: In, b: In)
            /// `to = a < b`
            54 FloatLess float_less(to: Out, a: In, b: In)
            /// `to = a <= b`
            55 FloatAtMost float_at_most(to: Out, a: In, b: In)

            /// Goes to `target`
            56 Jump jump(target: Target)
            /// Goes to `target` if `a == b`
            57 JumpIfEqual jump_if_equal(a: In, b: In, target: Target)
            /// Goes to `target` if `a == b`
            58 JumpIfEqualConstant jump_if_equal(a: In, b: Constant, target: Target)
            /// Goes to `target` if `a != b`
            59 JumpUnlessEqual jump_unless_equal(a: In, b: In, target: Target)
            /// Goes to `target` if `a != b`
            60 JumpUnlessEqualConstant jump_unless_equal(a: In, b: Constant, target: Target)
            /// Goes to `target` if `a < b`
            61 JumpIfLess jump_if_less(a: In, b: In, target: Target)
            /// Goes to `target` if `a < b`
            62 JumpIfLessConstant jump_if_less(a: In, b: Constant, target: Target)
            /// Goes to `target` if `a >= b`
            63 JumpUnlessLess jump_unless_less(a: In, b: In, target: Target)
            /// Goes to `target` if `a >= b`
            64 JumpUnlessLessConstant jump_unless_less(a: In, b: Constant, target: Target)
            /// Goes to `target` if `a == b`
            65 JumpIfFloatEqual jump_if_float_equal(a: In, b: In, target: Target)
            /// Goes to `target` unless `a == b`
            66 JumpUnlessFloatEqual jump_unless_float_equal(a: In, b: In, target: Target)
            /// Goes to `target` if `a < b`
            67 JumpIfFloatLess jump_if_float_less(a: In, b: In, target: Target)
            /// Goes to `target` unless `a < b`
            68 JumpUnlessFloatLess jump_unless_float_less(a: In, b: In, target: Target)
            /// Goes to `target` if `a <= b`
            69 JumpIfFloatAtMost jump_if_float_at_most(a: In, b: In, target: Target)
            /// Goes to `target` unless `a <= b`
            70 JumpUnlessFloatAtMost jump_unless_float_at_most(a: In, b: In, target: Target)
            /// `counter += 1`, then goes to `target` if `counter < limit`
            71 Loop count(counter: Out, limit: In, target: Target)
            /// `counter += 1`, then goes to `target` if `counter < limit`
            72 LoopConstant count(counter: Out, limit: Constant, target: Target)
            /// Goes to `cases[value - first]`, or to `default` if there is none
            73 Switch switch(value: In, first: Constant, default: Target; cases: Target)
            /// The same, on the tag of a union that is not bare
            74 SwitchTag switch_tag(value: In, first: Constant, default: Target; cases: Target)

            /// Calls `routine`, whose arguments lie from `window` on. Its result, if it has one, goes to `to`. Traps STACK
            76 Call call(routine: Routine, window: Window, to: Out)
            /// The same, choosing the routine by the class of the first argument
            77 CallMethod call_method(vtable: Vtable, window: Window, to: Out)
            /// Returns `value`
            78 Return return_value(value: In)
            /// Returns `value`
            79 ReturnConstant return_value(value: Constant)
            /// Returns
            80 ReturnNothing return_nothing()
            /// Does nothing. A handler begins with it, and keeps what the drop map holds here
            81 Catch catch()
            /// Follows an instruction that always traps
            82 Unreachable unreachable()
            /// Traps DB, naming the database form that was reached
            83 DbStub db_stub(form: In)

            /// `to = object[slot]`, in words
            84 Get get(to: Out, object: In, slot: Number)
            /// `object[slot] = value`
            85 Set set(object: In, slot: Number, value: In)
            /// `object[slot] = value`
            86 SetConstant set(object: In, slot: Number, value: Constant)
            /// `to` = the Bool at `address`
            87 GetFlag get_flag(to: Out, address: In)
            /// The Bool at `address` = `value`
            88 SetFlag set_flag(address: In, value: In)
            /// `to` = the address of `register`, which is read and written through it
            89 AddressOf address_of(to: Out, register: Out)
            /// `to = len(container)`, of a multi or a map
            90 Length length(to: Out, container: In)
            /// Traps BOUNDS unless `list[index]` exists
            91 CheckIndex check_index(list: In, index: In)
            /// `to = list[index]`, or traps BOUNDS
            92 GetElement get_element(to: Out, list: In, index: In)
            /// `list[index] = value`, or traps BOUNDS
            94 SetElement set_element(list: In, index: In, value: In)
            /// `to = list[index]` in a multi of Bools, or traps BOUNDS
            95 GetFlagElement get_flag_element(to: Out, list: In, index: In)
            /// `list[index] = value` in a multi of Bools, or traps BOUNDS
            96 SetFlagElement set_flag_element(list: In, index: In, value: In)
            /// `to` = the address of `list[index]`, whose elements take `1 << bits` bytes
            97 ElementAddress element_address(to: Out, list: In, index: In, bits: Number)
            /// `to` = the variant's index, of a union that is not bare
            98 Tag tag(to: Out, value: In)
            /// `to` = the type of `object`
            99 TypeOf type_of(to: Out, object: In)
            /// `to = a`, as an owned `?Int`
            100 WrapInt wrap_int(to: Out, a: In)
            /// `to` = the Int in the `?Int` `a`
            101 UnwrapInt unwrap_int(to: Out, a: In)

            /// `to` = a new instance or variant, which takes `fields`
            104 New new_owned(to: Out, ty: Type, variant: Number; fields: In)
            /// The same, of a `@gc` class with that many `borrow_words`. The collector may step
            105 NewShared new_shared(to: Out, ty: Type, borrow_words: Number; fields: In)
            /// Counts one more owner of `value`
            106 Retain retain(value: In)
            /// Releases `value`, and frees what only it held
            107 Drop release(value: In)
            /// `to` = a shared claim on the borrow word `object[slot]`, or traps BORROW
            108 BorrowShared borrow_shared(to: Out, object: In, slot: Number)
            /// `to` = an exclusive claim on the borrow word `object[slot]`, or traps BORROW
            109 BorrowExclusive borrow_exclusive(to: Out, object: In, slot: Number)
            /// Ends `claim`, unless it is nil
            110 BorrowEnd borrow_end(claim: In)
            /// Traps BORROW if `object[slot]` has an exclusive claim
            111 BorrowCheckRead borrow_check_read(object: In, slot: Number)
            /// Traps BORROW if `object[slot]` has any claim
            112 BorrowCheckWrite borrow_check_write(object: In, slot: Number)
            /// Traps BORROW if `a == b`: two paths have met
            113 BorrowConflict borrow_conflict(a: In, b: In)
            /// Tells the collector that references under `object` are about to change
            114 Touch touch(object: In)

            /// `to = builtin()`
            116 Builtin0 builtin0(to: Out, builtin: Builtin)
            /// `to = builtin(a)`
            117 Builtin1 builtin1(to: Out, builtin: Builtin, a: In)
            /// `to = builtin(a, b)`
            118 Builtin2 builtin2(to: Out, builtin: Builtin, a: In, b: In)
            /// `to = builtin(a, b, c)`
            119 Builtin3 builtin3(to: Out, builtin: Builtin, a: In, b: In, c: In)
            /// `to = builtin(a, b, c, d)`
            120 Builtin4 builtin4(to: Out, builtin: Builtin, a: In, b: In, c: In, d: In)
            /// `push(list, value)`, unless the elements are Bools
            121 Push push(list: In, value: In)
            /// `to = pop(list)`, unless the elements are Bools
            122 Pop pop(to: Out, list: In)
            /// `to = len(text)`
            123 TextLength text_length(to: Out, text: In)
            /// `to = byte_at(text, index)`, or traps BOUNDS
            124 ByteAt byte_at(to: Out, text: In, index: In)
            /// `to = a == b`, of two Texts
            125 TextEqual text_equal(to: Out, a: In, b: In)
            /// `to = text .. more`, which takes `text`
            126 Append append(to: Out, text: In, more: In)
            /// `to` = the address of the value under `key`, or nil
            127 MapFind map_find(to: Out, map: In, key: In)
            /// `to` = the address of the value under `key`, which is added if it is new
            128 MapEntry map_entry(to: Out, map: In, key: In)
            /// `to` = the first entry's cursor that is at least `from`, or -1
            129 MapNext map_next(to: Out, map: In, from: In)

            /// `to = from` and `to2 = from2`
            132 MoveTwo copy_two(to: Out, from: In, to2: Out, from2: In)
            /// `object[slot] += value`
            133 AddToSlot add_to_slot(object: In, slot: Number, value: In)
            /// `object[slot] += value`
            134 AddConstantToSlot add_to_slot(object: In, slot: Number, value: Constant)
            /// `object[slot] += value`
            135 FloatAddToSlot float_add_to_slot(object: In, slot: Number, value: In)
            /// `object[slot] -= value`
            136 FloatSubtractFromSlot float_subtract_from_slot(object: In, slot: Number, value: In)
            /// `list[index] += value`, or traps BOUNDS
            137 AddToElement add_to_element(list: In, index: In, value: In)
            /// `list[index] += value`, or traps BOUNDS
            138 AddConstantToElement add_to_element(list: In, index: In, value: Constant)
        }
    };
}
