<?xml version="1.0" encoding="UTF-8"?>
<!-- What both archives hold. kubectl-berth is a copy, since krew refuses an archive with links. -->
<component xmlns="http://maven.apache.org/ASSEMBLY-COMPONENT/2.2.0">
  <fileSets>
    <fileSet>
      <directory>src/main/sh</directory>
      <outputDirectory>bin</outputDirectory>
      <excludes>
        <exclude>jvm.options</exclude>
      </excludes>
      <fileMode>755</fileMode>
    </fileSet>
    <!-- Its scripts keep their modes. -->
    <fileSet>
      <directory>../integrations</directory>
      <outputDirectory>integrations</outputDirectory>
    </fileSet>
    <!-- The very jars that the manifest names: the assembly plugin may resolve other versions. -->
    <fileSet>
      <directory>${project.build.directory}/lib</directory>
      <outputDirectory>lib</outputDirectory>
      <fileMode>644</fileMode>
    </fileSet>
  </fileSets>
  <files>
    <file>
      <source>src/main/sh/berth</source>
      <outputDirectory>bin</outputDirectory>
      <destName>kubectl-berth</destName>
      <fileMode>755</fileMode>
    </file>
    <file>
      <source>src/main/sh/jvm.options</source>
      <outputDirectory>bin</outputDirectory>
      <fileMode>644</fileMode>
    </file>
    <file>
      <source>../docs/report.schema.json</source>
      <fileMode>644</fileMode>
    </file>
    <file>
      <source>../LICENSE</source>
      <fileMode>644</fileMode>
    </file>
  </files>
</component>
