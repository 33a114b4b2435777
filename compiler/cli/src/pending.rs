//! Stand-ins for the phases that are not connected yet. Each goes, with its `use`, when its crate is ready.

pub mod wo_vm {
    #[expect(dead_code)]
    pub struct Launch<'a> {
        pub image: &'a [u8],
        pub native: Option<&'a [u8]>,
        pub args: Vec<Vec<u8>>,
        pub assets: Option<()>,
    }

    pub fn run(_: Launch) -> Result<i32, &'static str> {
        Err("cannot run: the VM is not connected yet")
    }
}
