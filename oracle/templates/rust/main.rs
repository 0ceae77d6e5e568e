mod messages;
mod motion;
mod my_port;
mod protocol;
mod resolver;

fn main() -> std::io::Result<()> {
    protocol::serve(my_port::MyPort::default())
}
