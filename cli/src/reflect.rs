//! `dxilc reflect`: what an application must know of a shader, as JSON.

use compiler::{Options, Trace};

use crate::disk::{Disk, InputFile};
use crate::{Outcome, console, outputs, take_switch};

pub fn run(args: &[String]) -> Outcome {
    let mut args = args.to_vec();
    // The other commands need it to print JSON.
    take_switch(&mut args, "--json");
    let options = Options::parse(&args)?;
    outputs::warn_of_unwritten(&options, &|_| false);
    let mut trace = Trace::new(InputFile::named_by(&options)?.input(), &options, &mut Disk, &|| 0.0);
    let status = console::show(trace.report());
    match trace.reflection() {
        Some(reflection) => console::print(format!("{:#}\n", serde_json::json!(reflection)).as_bytes()),
        None => Ok(status),
    }
}
