//! What `oracle adapter rust --example` writes, built here so that it is linted and tested.

#[path = "../templates/rust/messages.rs"]
mod messages;
#[path = "../templates/rust/motion.rs"]
mod motion;
#[path = "../templates/rust/example.rs"]
mod my_port;
#[path = "../templates/rust/protocol.rs"]
mod protocol;
#[path = "../templates/rust/resolver.rs"]
mod resolver;

fn main() -> std::io::Result<()> {
    protocol::serve(my_port::MyPort::default())
}
