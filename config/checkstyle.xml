<?xml version="1.0"?>
<!DOCTYPE module PUBLIC "-//Checkstyle//DTD Checkstyle Configuration 1.3//EN"
    "https://checkstyle.org/dtds/configuration_1_3.dtd">
<!-- Layout is the formatter's job; these rules cover what it cannot see. -->
<module name="Checker">
  <module name="LineLength">
    <property name="fileExtensions" value="java"/>
    <property name="max" value="120"/>
  </module>
  <!-- The dialects that package mpi serves fix its names, such as Get_count, rank_source and User_function. -->
  <module name="SuppressionSingleFilter">
    <property name="files" value="mpi-compat.src.main"/>
    <property name="checks" value="(Type|Method|Member|Constant)Name"/>
  </module>
  <module name="SuppressionSingleFilter">
    <property name="files" value="/internal/|/samples/|/examples/|/src/(test|hosts|spark|flink)/"/>
    <property name="checks" value="JavadocVariable"/>
  </module>
  <module name="TreeWalker">
    <module name="JavadocVariable">
      <property name="accessModifiers" value="public,protected"/>
    </module>
    <module name="ImportControl">
      <property name="file" value="${config}/import-control-mpi.xml"/>
      <property name="path" value=".*/mpi-compat/src/main/.*"/>
    </module>
    <module name="ImportControl">
      <property name="file" value="${config}/import-control.xml"/>
      <property name="path" value=".*(?&lt;!/mpi-compat)/src/main/.*"/>
    </module>
    <module name="AvoidStarImport"/>
    <module name="UnusedImports"/>
    <module name="UnusedLocalVariable"/>
    <module name="TypeName"/>
    <module name="MethodName"/>
    <module name="MemberName"/>
    <module name="ParameterName"/>
    <module name="LocalVariableName"/>
    <module name="ConstantName"/>
    <module name="MethodLength">
      <property name="max" value="80"/>
    </module>
    <module name="NeedBraces"/>
    <module name="OneStatementPerLine"/>
    <module name="MultipleVariableDeclarations"/>
    <module name="OneTopLevelClass"/>
    <module name="ModifierOrder"/>
    <module name="EmptyCatchBlock"/>
    <module name="EqualsHashCode"/>
    <module name="FallThrough"/>
    <module name="SimplifyBooleanExpression"/>
    <module name="StringLiteralEquality"/>
    <module name="TodoComment">
      <property name="format" value="TODO|FIXME"/>
    </module>
  </module>
</module>
