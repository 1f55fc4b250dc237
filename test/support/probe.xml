<?xml version="1.0" encoding="UTF-8"?>
<!-- A new node often misses the probe's answer, and finds it only at its next announcement. -->
<profiles xmlns="http://www.eprosima.com">
  <participant profile_name="probe" is_default_profile="true">
    <rtps>
      <builtin>
        <discovery_config>
          <leaseAnnouncement><sec>0</sec><nanosec>200000000</nanosec></leaseAnnouncement>
        </discovery_config>
      </builtin>
    </rtps>
  </participant>
</profiles>
