//! The part of an image that both engines read.

use std::collections::BTreeSet;

use wo_format::image::{Description, Main, Origin};
use wo_format::types::TypeId;
use wo_ir::{Op, Program};

use crate::Options;
use crate::pool::Pool;

pub fn describe<'a>(program: &'a Program, options: &Options<'a>) -> Description<'a> {
    let mut files = Pool::default();
    let origins = program.origins.iter().map(|origin| Origin {
        name: &origin.name,
        class: origin.class.as_deref(),
        file: files.intern(origin.file.as_str()),
        hidden: origin.hidden,
    });
    let origins = origins.collect();
    let insts = program.functions.iter().flat_map(|function| function.insts());
    let builtins: BTreeSet<_> = insts
        .filter_map(|inst| if let Op::Builtin(builtin, _) = inst.op { Some(builtin) } else { None })
        .collect();
    let main = program.main.map(|main| &program.functions[main.index()]);
    Description {
        name: options.name,
        version: options.version,
        audit: options.audit,
        types: program.types.clone(),
        texts: program.texts.all().iter().map(|text| &text[..]).collect(),
        files: files.into_entries(),
        origins,
        builtins: builtins.into_iter().collect(),
        main: main.map(|main| Main {
            takes_arguments: !main.parameters().is_empty(),
            returns_status: main.result == TypeId::INT,
        }),
    }
}
