<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>mqlet</groupId>
    <artifactId>interop</artifactId>
    <version>0</version>
  </parent>
  <artifactId>interop-jakarta</artifactId>

  <properties>
    <client.artifact>com.ibm.mq.jakarta.client</client.artifact>
    <spring.version>7.0.11</spring.version>
  </properties>

  <dependencies>
    <dependency>
      <groupId>com.ibm.mq</groupId>
      <artifactId>${client.artifact}</artifactId>
      <version>${client.oldest}</version>
    </dependency>
    <dependency>
      <groupId>org.springframework</groupId>
      <artifactId>spring-jms</artifactId>
      <version>${spring.version}</version>
    </dependency>
    <dependency>
      <groupId>org.springframework</groupId>
      <artifactId>spring-context</artifactId>
      <version>${spring.version}</version>
    </dependency>
  </dependencies>

  <build>
    <sourceDirectory>${project.build.directory}/src</sourceDirectory>
    <plugins>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
      </plugin>
      <plugin>
        <artifactId>maven-antrun-plugin</artifactId>
        <version>3.2.0</version>
        <executions>
          <execution>
            <phase>generate-sources</phase>
            <goals><goal>run</goal></goals>
            <configuration>
              <target>
                <delete dir="${project.build.sourceDirectory}"/>
                <copy todir="${project.build.sourceDirectory}" encoding="UTF-8"
                      preservelastmodified="true">
                  <fileset dir="../src"/>
                  <filterchain>
                    <replacestring from="javax.jms" to="jakarta.jms"/>
                    <replacestring from="com.ibm.mq.jms" to="com.ibm.mq.jakarta.jms"/>
                    <replacestring from="msg.client.wmq" to="msg.client.jakarta.wmq"/>
                  </filterchain>
                </copy>
              </target>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
