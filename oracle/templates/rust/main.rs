mod messages;
mod motion;
mod my_port;
mod protocol;

fn main() -> std::io::Result<()> {
    protocol::serve(my_port::MyPort::default())
}
