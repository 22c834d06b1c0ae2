<?xml version="1.0"?>
<!DOCTYPE import-control PUBLIC "-//Checkstyle//DTD ImportControl Configuration 1.4//EN"
    "https://checkstyle.org/dtds/import_control_1_4.dtd">
<!-- The layers: each module's packages, and the packages of Tutti that they may import. -->
<import-control pkg="io\.tutti" regex="true">
  <allow pkg="(?!io\.tutti).*" regex="true"/>
  <allow pkg="io\.tutti\.(attribute|buffer|op|error|internal\.data)" regex="true"/>
  <!-- The public classes of api, directly in io.tutti. -->
  <disallow pkg="io\.tutti\.internal\.tracing\.(read|report)" regex="true" local-only="true"/>
  <allow pkg="io\.tutti\.internal\.(control|runtime|collectives|rma|tracing|api|io|stream|tools)" regex="true" local-only="true"/>

  <subpackage name="internal\.transport" regex="true">
    <allow pkg="io\.tutti\.internal\.transport" regex="true"/>
  </subpackage>
  <subpackage name="internal\.control" regex="true">
    <allow pkg="io\.tutti\.internal\.(transport|control)" regex="true"/>
  </subpackage>
  <subpackage name="internal\.runtime" regex="true">
    <allow pkg="io\.tutti\.internal\.(transport|control|runtime)" regex="true"/>
  </subpackage>
  <subpackage name="internal\.rma" regex="true">
    <allow pkg="io\.tutti\.internal\.(transport|control|runtime|rma)" regex="true"/>
  </subpackage>
  <subpackage name="internal\.collectives" regex="true">
    <allow pkg="io\.tutti\.internal\.(transport|control|runtime|collectives)" regex="true"/>
  </subpackage>
  <subpackage name="internal\.tracing\.(read|report)" regex="true">
    <allow pkg="io\.tutti\.internal\.tracing" regex="true"/>
  </subpackage>
  <subpackage name="internal\.tracing" regex="true">
    <disallow pkg="io\.tutti\.internal\.tracing\.(read|report)" regex="true"/>
    <allow pkg="io\.tutti\.internal\.(transport|control|runtime|tracing)" regex="true"/>
  </subpackage>
  <subpackage name="pool|array|records|internal\.patterns" regex="true">
    <allow pkg="io\.tutti\.internal\.patterns" regex="true"/>
    <disallow pkg="io\.tutti\.internal" regex="true"/>
    <allow pkg="io\.tutti" regex="true"/>
  </subpackage>
  <subpackage name="internal\.launcher" regex="true">
    <allow pkg="io\.tutti" regex="true"/>
  </subpackage>
  <subpackage name="internal\.(io|api|stream|tools|testkit)|micrometer|pekko|testkit|samples" regex="true">
    <disallow pkg="io\.tutti\.internal\.tracing\.(read|report)" regex="true"/>
    <allow pkg="io\.tutti" regex="true"/>
  </subpackage>
</import-control>
