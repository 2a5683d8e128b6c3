//! The adapters that Vulkan, Metal or DirectX offers.

use std::sync::{LazyLock, OnceLock};

use burn::backend::DispatchDevice;
use burn::tensor::{Device, DeviceType};
use cubecl::wgpu::{AutoGraphicsApi, WgpuDevice, WgpuDeviceKind, WgpuInitError, try_init_setup};

use super::{DeviceHandle, Driver};

pub(super) const DRIVER: Driver = Driver {
    count: || ADAPTERS.len(),
    open: |index| {
        let (adapter, opened) = &ADAPTERS[index];
        opened.get_or_init(|| open(adapter)).clone()
    },
};

type Opened = OnceLock<Result<DeviceHandle, String>>;

static ADAPTERS: LazyLock<Vec<(WgpuDevice, Opened)>> = LazyLock::new(|| {
    let adapter = |device: &Device| match device.as_dispatch() {
        DispatchDevice::Cube(cubecl::Device::Wgpu(adapter)) => Some(adapter.clone()),
        _ => None,
    };
    let devices = Device::enumerate(DeviceType::Wgpu);
    let mut adapters: Vec<WgpuDevice> = devices.iter().filter_map(adapter).collect();
    adapters.retain(|adapter| adapter.kind != WgpuDeviceKind::DefaultDevice);
    adapters.sort_by_key(|adapter| match adapter.kind {
        WgpuDeviceKind::DiscreteGpu(_) => 0,
        WgpuDeviceKind::IntegratedGpu(_) => 1,
        WgpuDeviceKind::Cpu => 3,
        _ => 2,
    });
    adapters
        .into_iter()
        .map(|adapter| (adapter, Opened::new()))
        .collect()
});

fn open(adapter: &WgpuDevice) -> Result<DeviceHandle, String> {
    // Left to itself, Burn opens the adapter on first use and panics if it cannot.
    match try_init_setup::<AutoGraphicsApi>(adapter, Default::default()) {
        // A failed registration means that the program has opened it by itself.
        Ok(_) | Err(WgpuInitError::Registration { .. }) => {}
        Err(error) => return Err(error.to_string()),
    }
    let device = Device::new(adapter.clone());
    Ok(DeviceHandle {
        name: device
            .identity()
            .map(|known| known.name)
            .unwrap_or_default(),
        is_gpu: adapter.kind != WgpuDeviceKind::Cpu,
        device,
    })
}
