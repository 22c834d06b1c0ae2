<?xml version="1.0"?>
<!DOCTYPE import-control PUBLIC "-//Checkstyle//DTD ImportControl Configuration 1.4//EN"
    "https://checkstyle.org/dtds/import_control_1_4.dtd">
<!-- Package mpi lies outside io.tutti, and may use only what users may. -->
<import-control pkg="mpi">
  <disallow pkg="io.tutti.internal"/>
  <allow pkg="io.tutti"/>
  <allow pkg="java"/>
  <allow pkg="org.jspecify"/>
</import-control>
