//! The two builds of the retail client.

use asheron_physics::probe::function_at;
use clap::ValueEnum;

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum, strum::Display, strum::IntoStaticStr)]
pub enum Client {
    /// September 2013
    #[value(name = "11.4186", alias = "2013")]
    #[strum(to_string = "11.4186")]
    Of2013,
    /// The last one, of 2015
    #[value(name = "11.6096", alias = "2015")]
    #[strum(to_string = "11.6096")]
    Of2015,
}

impl Client {
    pub fn with_checksum(checksum: u32) -> Option<Self> {
        let mut clients = Self::value_variants().iter().copied();
        clients.find(|client| client.checksum() == checksum)
    }

    fn choose<T>(self, of_2013: T, of_2015: T) -> T {
        match self {
            Client::Of2013 => of_2013,
            Client::Of2015 => of_2015,
        }
    }

    /// The checksum field of the executable's PE header.
    pub fn checksum(self) -> u32 {
        self.choose(0x0049_D162, 0x004A_60C3)
    }

    /// A patched executable may keep its checksum field, but not this.
    pub fn md5(self) -> &'static str {
        self.choose(
            "2e30cd620b26f9787b4e6a6257a9e581",
            "116d9a66a70b6af449dc3a28d82f2f6d",
        )
    }

    /// The address of `CPhysicsObj::player_object`.
    pub fn player_object(self) -> u32 {
        self.choose(0x0084_3D58, 0x0084_4D68)
    }

    /// The address of `Timer::cur_time`.
    pub fn cur_time(self) -> u32 {
        self.choose(0x0083_69A8, 0x0083_79A8)
    }

    /// `SmartBox::PlayerPhysicsUpdatedCallback`, which runs straight after the player's update.
    pub fn player_updated(self) -> u32 {
        self.choose(0x0045_2D60, 0x0045_2DA0)
    }

    /// Where this build has the registry's function of that address.
    pub fn entry(self, address: u32) -> u32 {
        let function = function_at(address).expect("scripts break only in registered functions");
        self.choose(Some(function.address), function.address_2015)
            .expect("scripts break only in functions that are known in both builds")
    }
}
