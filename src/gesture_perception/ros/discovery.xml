<?xml version="1.0" encoding="UTF-8"?>
<!-- On localhost, Fast DDS lets a node find an older one only at that one's next announcement.
     By default that takes up to 3 s, in which a recorder would miss messages. -->
<profiles xmlns="http://www.eprosima.com">
  <participant profile_name="gesture" is_default_profile="true">
    <rtps>
      <builtin>
        <discovery_config>
          <initialAnnouncements><count>20</count></initialAnnouncements>
          <leaseAnnouncement><sec>1</sec><nanosec>0</nanosec></leaseAnnouncement>
        </discovery_config>
      </builtin>
    </rtps>
  </participant>
</profiles>
